package dev.bellows.optimizer.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultStoreTest {
  private static final String KEY = "0123456789abcdef".repeat(4);
  private static final String FOLDER_OF_ETL =
      "631fd8e1ffac93e47a9eeeaeb7c7ffa4ed64c93ebc79450f33ff81bd2ff69a91";

  @TempDir Path store;

  @Test
  void findsAResultOfVersion1() throws IOException {
    Path result =
        store.resolve("v1/" + FOLDER_OF_ETL + "/" + KEY + "-00000000-0000-4000-8000-000000000000");
    Path data = Files.createDirectories(result.resolve("data"));
    Files.setLastModifiedTime(
        Files.writeString(data.resolve("part-0.parquet"), "rows"), FileTime.fromMillis(5000));
    Files.writeString(result.resolve("_manifest"), "part-0.parquet 4 5000\nend\n");

    ResultStore.Held held =
        new ResultStore(store.toString(), "etl", new Configuration()).find(KEY).orElseThrow();
    held.lease().release();

    assertThat(Path.of(held.data().toUri())).isEqualTo(data);
  }
}
