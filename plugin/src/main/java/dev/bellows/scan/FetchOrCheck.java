package dev.bellows.scan;

import java.io.IOException;

/** A fetch or a check of about this many bytes. It throws if the engine must not read them. */
record FetchOrCheck(long bytes, Action action) {
  interface Action {
    void run() throws IOException;
  }

  FetchOrCheck run() throws IOException {
    action.run();
    return this;
  }
}
