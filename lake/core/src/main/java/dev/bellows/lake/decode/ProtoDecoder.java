package dev.bellows.lake.decode;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.iceberg.types.Types;

/**
 * Reads Protobuf as a registry's serializer writes it: which message of the file, and then that.
 */
final class ProtoDecoder implements Decoder {
  private record Root(ProtoType type, Shape shape) {}

  private final ProtoSchema schema;
  private final StructColumn table;
  private final Misfits misfits;
  private final int maxDepth;
  private final IdentityHashMap<ProtoSchema.Message, Root> roots = new IdentityHashMap<>();
  private Shape lastShape = new Shape(Types.StructType.of(), true);

  private ProtoDecoder(ProtoSchema schema, StructColumn table, Misfits misfits, int maxDepth) {
    this.schema = schema;
    this.table = table;
    this.misfits = misfits;
    this.maxDepth = maxDepth;
  }

  static Source of(ProtoSchema schema) {
    return (table, misfits, maxDepth) -> new ProtoDecoder(schema, table, misfits, maxDepth);
  }

  @Override
  public Row decode(byte[] bytes, int start) {
    try {
      CodedInputStream input = CodedInputStream.newInstance(bytes, start, bytes.length - start);
      Root root = roots.computeIfAbsent(message(input), this::resolve);
      lastShape = root.shape();
      return Roots.fit(root.type().read(input, 0, maxDepth, misfits), table, misfits);
    } catch (IOException e) {
      throw BadRecord.because("not Protobuf of this schema: " + e.getMessage());
    }
  }

  @Override
  public Shape lastShape() {
    return lastShape;
  }

  private Root resolve(ProtoSchema.Message message) {
    ProtoType type = ProtoType.of(schema, message);
    return new Root(type, new Shape(Roots.shape(type.shape(new Expansion())), true));
  }

  /** A count and so many positions, each within the last. A count of 0 means the first message. */
  private ProtoSchema.Message message(CodedInputStream input) throws IOException {
    int steps = input.readSInt32();
    ProtoSchema.Message message =
        choose(schema.topLevel(), steps <= 0 ? steps : input.readSInt32());
    for (int step = 1; step < steps; step++) {
      message = choose(message.nested(), input.readSInt32());
    }
    return message;
  }

  private static ProtoSchema.Message choose(List<ProtoSchema.Message> messages, int position)
      throws IOException {
    if (position < 0 || position >= messages.size()) {
      throw new IOException("it names message " + position + " of " + messages.size());
    }
    return messages.get(position);
  }
}
