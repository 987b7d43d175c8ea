// expect: weft: a filter, a Pending .* is not a component
#include <weft/weft.hpp>

void mistake(weft::Commands& commands) { commands.spawn(commands.spawn()); }
