#include "garden.hpp"

namespace garden {

void Drink::each(Plant& plant, weft::In<Rain> showers) const {
  for (const Rain& rain : showers) plant.water += rain.millimetres;
}

void Grow::each(Plant& plant) const {
  plant.height += plant.water / 2;
  plant.water /= 2;
}

}  // namespace garden
