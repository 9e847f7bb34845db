package dev.bellows.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.lake.table.LocalFileIO;
import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFileIOTest {
  @Test
  void syncsAFileAndEachFolderThatGainsAName(@TempDir Path folder) throws IOException {
    Path path = folder.resolve("data/day=1/rows");
    OutputFile file = new LocalFileIO().newOutputFile("file://" + path);
    Path events = folder.resolve("events.jfr");

    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withoutThreshold();
      recording.start();
      try (PositionOutputStream output = file.create()) {
        output.write(new byte[] {'a', 'b'});
        output.write('c');
        assertThat(output.getPos()).isEqualTo(3);
      }
      recording.dump(events);
    }

    assertThat(RecordingFile.readAllEvents(events))
        .extracting(event -> Path.of(event.getString("path")))
        .containsSubsequence(folder, folder.resolve("data"), path, path.getParent());
    assertThat(path).hasContent("abc");
    assertThatThrownBy(file::create).isInstanceOf(AlreadyExistsException.class);
  }
}
