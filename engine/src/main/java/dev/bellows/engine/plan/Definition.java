package dev.bellows.engine.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One function's signatures in Substrait, and its spelling in SQL. A call takes the first signature
 * that fits its types; {@link Signature} gives their notation.
 *
 * @param template empty if the spelling depends on the types, and so is code
 * @param copies how often the spelling may repeat an argument, which nesting raises to a power
 */
public record Definition(List<Signature> signatures, Optional<Template> template, int copies) {
  /**
   * A function of Substrait's own.
   *
   * @param name its file and name, as in {@code arithmetic:add}
   * @param options each as in {@code overflow=ERROR}
   */
  static Definition standard(String name, String signatures, String... options) {
    return new Definition(Signature.standard(name, signatures, options), Optional.empty(), 1);
  }

  /** A function of the engine's extension file, where it has its constant's name. */
  static Definition own(String signatures, String meaning, String... options) {
    return new Definition(Signature.own(signatures, meaning, options), Optional.empty(), 1);
  }

  Definition or(Definition other) {
    return new Definition(
        Stream.concat(signatures.stream(), other.signatures.stream()).toList(), template, copies);
  }

  Definition sql(String text) {
    Template spelling = Template.of(text);
    return new Definition(signatures, Optional.of(spelling), spelling.copies());
  }

  /** For a function that the package {@code sql} spells by the types of a call. */
  Definition sqlByType(int argumentCopies) {
    return new Definition(signatures, Optional.empty(), argumentCopies);
  }
}
