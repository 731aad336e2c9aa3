#include "document/document.h"

#include <time.h>

double milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double document_clock(const Document *document) {
  return milliseconds_now() - document->parse_time - document->analysis_time;
}
