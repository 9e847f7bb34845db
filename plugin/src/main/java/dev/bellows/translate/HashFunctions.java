package dev.bellows.translate;

import dev.bellows.kernel.hash.Digest;
import org.apache.spark.sql.catalyst.expressions.Md5;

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
  }
}
