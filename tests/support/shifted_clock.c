/* Under LD_PRELOAD, moves a process's wall clock by CLOCK_SHIFT seconds. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long shift(void) { return atol(getenv("CLOCK_SHIFT")); }

int clock_gettime(clockid_t clock, struct timespec* time) {
  const int result = (int)syscall(SYS_clock_gettime, clock, time);
  if (result == 0 && clock == CLOCK_REALTIME) time->tv_sec += shift();
  return result;
}

/* A libstdc++ that was built for glibc before 2.30 gives its deadlines on the wall clock, and the
   kernel's has not moved. */
int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                           const struct timespec* deadline) {
  const time_t longer_than_any_uptime = 1000000000;
  struct timespec unshifted = *deadline;
  if (unshifted.tv_sec > longer_than_any_uptime) unshifted.tv_sec -= shift();
  __typeof__(&pthread_cond_timedwait) wait = dlsym(RTLD_NEXT, "pthread_cond_timedwait");
  return wait(condition, mutex, &unshifted);
}
