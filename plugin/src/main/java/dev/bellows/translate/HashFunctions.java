package dev.bellows.translate;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.hash.Base64Text;
import dev.bellows.kernel.hash.Checksum;
import dev.bellows.kernel.hash.Digest;
import dev.bellows.kernel.hash.Hexadecimal;
import dev.bellows.kernel.hash.RowHash;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Crc32;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.catalyst.expressions.Md5;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.Sha1;
import org.apache.spark.sql.catalyst.expressions.Sha2;
import org.apache.spark.sql.catalyst.expressions.UnBase64;
import org.apache.spark.sql.catalyst.expressions.Unhex;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.types.LongType;

/** Hashes, checksums and encodings. */
final class HashFunctions {
  private HashFunctions() {}

  static void addTo(FunctionEntries table) {
    table
        .add(Md5.class)
        .kernel(call -> new Digest("MD5"))
        .cannotFail()
        .signature("string: md5({$binary;$string})")
        .example("md5(s)");
    table
        .add(Sha1.class)
        .kernel(call -> new Digest("SHA-1"))
        .cannotFail()
        .signature("string: sha1({$binary;$string})")
        .example("sha1(s)");
    table
        .add(Sha2.class)
        .kernel(HashFunctions::sha2)
        .cannotFail()
        .signature("string: sha2({$binary;$string}, {256;0;224;384;512;1})")
        .example("sha2(s, 256)", "sha2(s, 512)");
    table
        .add(Crc32.class)
        .kernel(call -> new Checksum())
        .cannotFail()
        .signature("long: crc32({$binary;$string})")
        .example("crc32(s)");
    table
        .add(Murmur3Hash.class)
        .kernel(call -> RowHash.murmur3(call.seed()))
        .cannotFail()
        .signature("int: hash({$ordered;$ordered, $ordered})")
        .example("hash(s, l)");
    table
        .add(XxHash64.class)
        .kernel(call -> RowHash.xxHash64(call.seed()))
        .cannotFail()
        .signature("long: xxhash64({$ordered;$ordered, $ordered})")
        .example("xxhash64(s, l)");
    table
        .addStaticInvoke("org.apache.spark.sql.catalyst.expressions.Base64", "encode")
        .named("base64")
        .kernel(
            call ->
                Base64Text.encode(
                    Constants.value(call.children().last(), Boolean.class, "this form of base64")))
        .cannotFail()
        .signature("string: base64({$binary;$string;repeat($string, 30)})")
        .example("base64(s)");
    table
        .add(UnBase64.class)
        .kernel(call -> Base64Text::decode)
        .signature("binary: unbase64({$string;base64($binary);base64(repeat($string, 30))})")
        .example("unbase64(base64(s))");
    table
        .add(Hex.class)
        .kernel(
            call ->
                call.child().dataType() instanceof LongType
                    ? Hexadecimal::ofLong
                    : Hexadecimal::ofBytes)
        .cannotFail()
        .signature("string: hex({$long;$binary;$string})")
        .example("hex(s)", "hex(l)");
    table
        .add(Unhex.class)
        .kernel(call -> Hexadecimal::decode)
        .cannotFailIf(call -> !call.failOnError())
        .signature("binary: {unhex;try_to_binary}({$string;hex($binary);hex($long)})")
        .example("unhex(hex(s))");
  }

  private static Kernel sha2(Sha2 call) {
    String reason = "sha2, except of a constant and valid length";
    int bits = Constants.integer(call.right(), reason);
    if (!Set.of(0, 224, 256, 384, 512).contains(bits)) {
      throw new UnsupportedPlanException(reason);
    }
    return new Digest("SHA-" + (bits == 0 ? 256 : bits));
  }
}
