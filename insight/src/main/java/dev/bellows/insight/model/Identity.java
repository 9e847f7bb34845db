package dev.bellows.insight.model;

import java.util.List;

/** What tells one application from others in a report, without the bulk of its model. */
public record Identity(
    String id, String name, String sparkVersion, String log, List<String> gaps, long millis) {
  public String title() {
    return id.isEmpty() && name.isEmpty() ? log : name + " (" + id + ")";
  }
}
