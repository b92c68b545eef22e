// Boost.JSON itself, so that a game links no library of Boost's.

#include <cstdlib>

#include <boost/json/src.hpp>

#ifdef BOOST_NO_EXCEPTIONS
// The client checks all that it reads, so only a lack of memory comes here.
void boost::throw_exception(const std::exception& /*error*/) { std::abort(); }
void boost::throw_exception(const std::exception& /*error*/, const source_location& /*where*/) {
  std::abort();
}
#endif
