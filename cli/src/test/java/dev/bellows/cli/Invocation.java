package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** One run of the command inside this JVM. */
record Invocation(int status, String out, String err) {
  static Invocation bellows(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Stream.of(args).map(Object::toString).toArray(String[]::new);
    int status = BellowsCommand.run(new PrintWriter(out), new PrintWriter(err), words);
    return new Invocation(status, out.toString(), err.toString());
  }

  Invocation succeeded() {
    assertThat(status).as(out + err).isZero();
    return this;
  }

  /** Checks for the status and for one message, with no stack trace, that holds the words. */
  Invocation failed(int expectedStatus, String... words) {
    assertThat(err).containsOnlyOnce("bellows: ").contains(words).doesNotContain("\tat ");
    assertThat(status).as(err).isEqualTo(expectedStatus);
    return this;
  }
}
