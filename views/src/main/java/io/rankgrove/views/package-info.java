/** The list of views. Each has a package below this one. */
@NullMarked
package io.rankgrove.views;

import org.jspecify.annotations.NullMarked;
