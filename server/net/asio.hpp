#pragma once

// GCC 12 destroys an aggregate twice if it is a temporary in a `co_await` expression. So the server
// passes named variables to coroutines.

#include <utility>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace partylog::server {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using Steady = std::chrono::steady_clock;
using NetError = boost::system::system_error;

template <class Value = void>
using Task = asio::awaitable<Value>;

/// The work of one thread.
struct Loop : asio::io_context {
  Loop() : io_context(1) {}

  /// Destroys the handlers that wait. Call it while all that they refer to is still there.
  using io_context::shutdown;
};

/// Runs `work` on another thread's `loop`, or in a pool, and gives its result.
template <class Context, class Work, class Value = std::invoke_result_t<Work>>
Task<Value> run_on(Context& loop, Work work) {
  const auto as_task = [](Work moved) -> Task<Value> { co_return moved(); };
  return asio::co_spawn(loop, (+as_task)(std::move(work)), asio::use_awaitable);
}

/// Runs `task` concurrently with its caller. An exception from it ends the loop.
inline void spawn(asio::io_context& loop, Task<> task) {
  asio::co_spawn(loop, std::move(task), [](const std::exception_ptr& failure) {
    if (failure) std::rethrow_exception(failure);
  });
}

/// Makes the loop's `run` throw `failure`. From any thread.
inline void end_with(asio::io_context& loop, const std::exception_ptr& failure) {
  asio::post(loop, [failure] { std::rethrow_exception(failure); });
}

/// Lets coroutines wait until something has happened.
class Latch {
 public:
  explicit Latch(asio::io_context& loop, Steady::time_point until = Steady::time_point::max())
      : timer_(loop, until) {}

  /// Waiting coroutines resume later, never within this call.
  // NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer cannot fail.
  void open() noexcept {
    is_open_ = true;
    timer_.cancel();
  }

  /// False if `until` came first.
  Task<bool> wait() {
    if (!is_open_) co_await timer_.async_wait(asio::as_tuple(asio::use_awaitable));
    co_return is_open_;
  }

 private:
  asio::steady_timer timer_;
  bool is_open_ = false;
};

inline Task<> pause(asio::io_context& loop, Steady::duration duration) {
  asio::steady_timer timer{loop, duration};
  co_await timer.async_wait(asio::use_awaitable);
}

}  // namespace partylog::server
