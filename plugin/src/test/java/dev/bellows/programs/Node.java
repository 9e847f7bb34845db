package dev.bellows.programs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** One call on data frames, which can be made, or printed as PySpark. */
final class Node {
  /** In it, {@code $0} and {@code $1} stand for the inputs, and {@code $=} for the assignment. */
  private final String code;

  private final List<Node> inputs;
  private final Function<List<Dataset<Row>>, Dataset<Row>> call;

  private Node(String code, List<Node> inputs, Function<List<Dataset<Row>>, Dataset<Row>> call) {
    this.code = code;
    this.inputs = inputs;
    this.call = call;
  }

  static Node source(String code, Supplier<Dataset<Row>> call) {
    return new Node("$=" + code, List.of(), none -> call.get());
  }

  static String quoted(List<String> texts) {
    return texts.stream().map(text -> '"' + text + '"').collect(Collectors.joining(", "));
  }

  Node then(String method, UnaryOperator<Dataset<Row>> next) {
    return new Node("$=$0." + method, List.of(this), frames -> next.apply(frames.get(0)));
  }

  Node with(Node other, String method, BinaryOperator<Dataset<Row>> next) {
    return new Node(
        "$=$0." + method, List.of(this, other), frames -> next.apply(frames.get(0), frames.get(1)));
  }

  /** A call whose SQL reads another frame as a view. */
  Node reading(Node other, String view, String method, UnaryOperator<Dataset<Row>> next) {
    return new Node(
        "$1.createOrReplaceTempView(\"%s\"); $=$0.%s".formatted(view, method),
        List.of(this, other),
        frames -> {
          frames.get(1).createOrReplaceTempView(view);
          return next.apply(frames.get(0));
        });
  }

  /** Whether it only filters a table. */
  boolean isScan() {
    return inputs.isEmpty() || (code.startsWith("$=$0.where(") && inputs.get(0).isScan());
  }

  /** A node that is used twice gives the same data frame to both. */
  Dataset<Row> build() {
    Map<Node, Dataset<Row>> built = new HashMap<>();
    for (Node node : inputsFirst()) {
      built.put(node, node.call.apply(node.inputs.stream().map(built::get).toList()));
    }
    return built.get(this);
  }

  /** The last line assigns {@code result}. */
  String code() {
    List<Node> nodes = inputsFirst();
    Function<Node, String> variable = node -> node == this ? "result" : "f" + nodes.indexOf(node);
    StringBuilder lines = new StringBuilder();
    for (Node node : nodes) {
      String line = node.code.replace("$=", variable.apply(node) + " = ");
      for (int i = 0; i < node.inputs.size(); i++) {
        line = line.replace("$" + i, variable.apply(node.inputs.get(i)));
      }
      lines.append(line).append('\n');
    }
    return lines.toString();
  }

  private List<Node> inputsFirst() {
    List<Node> nodes = new ArrayList<>();
    addTo(nodes);
    return nodes;
  }

  private void addTo(List<Node> nodes) {
    if (!nodes.contains(this)) {
      inputs.forEach(input -> input.addTo(nodes));
      nodes.add(this);
    }
  }
}
