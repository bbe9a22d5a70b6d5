package io.rankgrove.views.format;

/** What the format html takes from the web page, whose module provides it as a service. */
public interface ExportedPage {
  String script();

  String styles();
}
