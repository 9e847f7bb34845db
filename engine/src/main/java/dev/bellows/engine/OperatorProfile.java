package dev.bellows.engine;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one native operator did in a run.
 *
 * @param rows the rows that it gave
 * @param time spent in this operator alone, added up over threads
 * @param usage of the whole statement if this is its last operator, and otherwise none
 */
public record OperatorProfile(
    String name, long rows, Duration time, Usage usage, List<OperatorProfile> inputs) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** In bytes: read from files, and the most that was in memory and in spill files at one time. */
  public record Usage(long bytesRead, long peakMemory, long peakSpill) {
    static final Usage NONE = new Usage(0, 0, 0);

    Usage then(Usage next) {
      return new Usage(
          bytesRead + next.bytesRead,
          Math.max(peakMemory, next.peakMemory),
          Math.max(peakSpill, next.peakSpill));
    }
  }

  /** The operators that take most of a run's time. */
  public enum Kind {
    SCAN("TABLE_SCAN"),
    JOIN(".*_JOIN"),
    AGGREGATE(".*_(GROUP_BY|AGGREGATE)"),
    SORT("ORDER_BY|TOP_N");

    private final Pattern names;

    Kind(String names) {
      this.names = Pattern.compile(names);
    }
  }

  public Optional<Kind> kind() {
    return Stream.of(Kind.values()).filter(kind -> kind.names.matcher(name).matches()).findFirst();
  }

  static OperatorProfile parse(String duckDbProfile) throws JsonProcessingException {
    JsonNode profile = JSON.readTree(duckDbProfile);
    return of(
        profile.path("operator").path(0),
        new Usage(
            profile.path("io").path("total_bytes_read").asLong(),
            profile.path("system").path("peak_buffer_memory").asLong(),
            profile.path("system").path("peak_temp_dir_size").asLong()));
  }

  private static OperatorProfile of(JsonNode operator, Usage usage) {
    List<OperatorProfile> inputs = new ArrayList<>();
    operator.path("children").forEach(child -> inputs.add(of(child, Usage.NONE)));
    return new OperatorProfile(
        operator.path("type").asText(),
        operator.path("intermediate_rows").asLong(),
        Duration.ofNanos(Math.round(operator.path("timing").asDouble() * 1e9)),
        usage,
        List.copyOf(inputs));
  }

  /** With earlier statements of the same run as further inputs. */
  OperatorProfile after(List<OperatorProfile> steps) {
    return new OperatorProfile(
        name,
        rows,
        time,
        steps.stream().map(OperatorProfile::usage).reduce(usage, Usage::then),
        Stream.concat(inputs.stream(), steps.stream()).toList());
  }

  /** One indented line per operator. */
  public String toText() {
    StringBuilder text =
        new StringBuilder(name + ": " + rows + " rows, " + time.toMillis() + " ms\n");
    inputs.forEach(input -> text.append(input.toText().indent(2)));
    return text.toString();
  }
}
