/** Internal. Bloom filters of the files of a Parquet table, kept in a folder of the table. */
@NullMarked
package dev.bellows.index;

import org.jspecify.annotations.NullMarked;
