#include "mocks/common/stage.hpp"

namespace traitinfo::nvml {

void stage(mock::Stage& stage, const Node& api_node) {
  stage.replace_library(api_node, {"libnvidia-ml.so.1", "libnvidia-ml.so"});
}

}  // namespace traitinfo::nvml
