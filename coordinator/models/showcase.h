#ifndef COORDINATOR_MODELS_SHOWCASE_H_
#define COORDINATOR_MODELS_SHOWCASE_H_

#include <string>

namespace tileray {

// The text of a scene that shows the model `input_file_name` framed, lit and on
// a floor. It turns once as the clock goes from 0 to 1.
std::string ShowcaseScene(bool stands_on_z);

}  // namespace tileray

#endif  // COORDINATOR_MODELS_SHOWCASE_H_
