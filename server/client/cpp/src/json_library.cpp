// Boost.JSON itself, so that a game links no library of Boost's.

#include <cstdlib>
#include <memory>

#include <boost/json.hpp>
#include <boost/json/basic_parser_impl.hpp>

// Boost 1.81 has a `try` that it does not guard, in an `operator>>` that the client never calls.
#if defined(BOOST_NO_EXCEPTIONS) && BOOST_VERSION < 108200
#define try if (true)
#define catch(...) if (false)
#define throw
#endif

#include <boost/json/src.hpp>

#ifdef BOOST_NO_EXCEPTIONS
// The client checks all that it reads, so only a lack of memory comes here.
void boost::throw_exception(const std::exception& /*error*/) { std::abort(); }
void boost::throw_exception(const std::exception& /*error*/, const source_location& /*where*/) {
  std::abort();
}
#endif
