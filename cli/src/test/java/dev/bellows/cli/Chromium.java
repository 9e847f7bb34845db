package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/**
 * A page as the {@code chromium} on the path shows it.
 *
 * @param dom after its scripts have run
 */
record Chromium(String dom, BufferedImage picture) {
  /** The picture stays in the folder {@code target}, under this name. */
  static Chromium open(String url, String name, int height, Path folder)
      throws IOException, InterruptedException {
    Path picture = Path.of("target", name + ".png").toAbsolutePath();
    Files.deleteIfExists(picture);
    List<String> command =
        new ArrayList<>(
            List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--hide-scrollbars",
                "--user-data-dir=" + Files.createTempDirectory(folder, "chromium"),
                "--window-size=1200," + height,
                "--screenshot=" + picture,
                "--dump-dom"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.add(url);
    Path dom = Files.createTempFile(folder, "dom", "");
    Path errors = Files.createTempFile(folder, "errors", "");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(errors.toFile())
            .start();
    try {
      boolean ended = process.waitFor(2, TimeUnit.MINUTES);
      assertThat(ended && process.exitValue() == 0).as(Files.readString(errors)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Chromium(Files.readString(dom), ImageIO.read(picture.toFile()));
  }

  long pixelsOf(int rgb) {
    int width = picture.getWidth();
    return IntStream.of(picture.getRGB(0, 0, width, picture.getHeight(), null, 0, width))
        .filter(pixel -> (pixel & 0xffffff) == rgb)
        .count();
  }
}
