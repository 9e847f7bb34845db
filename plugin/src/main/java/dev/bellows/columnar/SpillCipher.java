package dev.bellows.columnar;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializerManager;

/** Spark's encryption of local files, where it is on, for one block at a time. */
final class SpillCipher {
  private SpillCipher() {}

  static byte[] encrypt(byte[] plain) throws IOException {
    SerializerManager spark = SparkEnv.get().serializerManager();
    if (!spark.encryptionEnabled()) {
      return plain;
    }
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (OutputStream out = spark.wrapForEncryption(stored)) {
      out.write(plain);
    }
    return stored.toByteArray();
  }

  static byte[] decrypt(byte[] stored) throws IOException {
    SerializerManager spark = SparkEnv.get().serializerManager();
    if (!spark.encryptionEnabled()) {
      return stored;
    }
    try (InputStream in = spark.wrapForEncryption(new ByteArrayInputStream(stored))) {
      return in.readAllBytes();
    }
  }
}
