package dev.bellows.optimizer.filter;

import java.io.Serializable;
import org.apache.spark.broadcast.Broadcast;

/** The words of a {@link KeyBitmap} or of a Bloom filter, as tasks get them. */
record KeyFilter(Broadcast<long[]> words, boolean isBitmap, long firstWord)
    implements Serializable {}
