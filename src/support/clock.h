// Time, for the timings in a report. No answer depends on it.
#pragma once

#include <time.h>

static inline double milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// Milliseconds spent so far.
typedef struct {
  double parse, analysis;
} Timings;

// Stands still over all that is added to the timings, so that measurements can nest.
static inline double clock_beside(const Timings *timings) {
  return milliseconds_now() - timings->parse - timings->analysis;
}
