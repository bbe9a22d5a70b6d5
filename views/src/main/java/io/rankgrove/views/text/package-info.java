/** Tables, JSON and CSV, as all views write them. */
@NullMarked
package io.rankgrove.views.text;

import org.jspecify.annotations.NullMarked;
