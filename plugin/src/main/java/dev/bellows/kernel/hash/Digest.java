package dev.bellows.kernel.hash;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Kernel;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.apache.spark.unsafe.Platform;

/** {@code md5}, {@code sha1} and {@code sha2}. The JVM has the processor's own code for them. */
public final class Digest implements Kernel {
  private final MessageDigest algorithm;
  private final Bytes input = new Bytes();
  private final byte[] digest;

  public Digest(String name) {
    try {
      algorithm = MessageDigest.getInstance(name);
    } catch (NoSuchAlgorithmException e) {
      throw new UnsupportedPlanException(name + ", which this JVM lacks");
    }
    digest = new byte[algorithm.getDigestLength()];
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    algorithm.update(input.load(arguments[0], row), 0, input.length());
    try {
      algorithm.digest(digest, 0, digest.length);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
    long text = result.reserve(2 * digest.length);
    for (int i = 0; i < digest.length; i++) {
      Platform.putShort(null, text + 2L * i, Hexadecimal.LOWER_CASE[digest[i] & 0xFF]);
    }
    result.setReserved(row, 2 * digest.length);
    return true;
  }
}
