#include "mocks/common/stage.hpp"

namespace traitinfo::cuda {

void stage(mock::Stage& stage, const Node& api_node) {
  stage.replace_library(api_node, {"libcuda.so.1", "libcuda.so"});
}

}  // namespace traitinfo::cuda
