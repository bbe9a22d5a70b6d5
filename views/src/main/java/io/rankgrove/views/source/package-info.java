/** Opens the jobs and files that users name. */
@NullMarked
package io.rankgrove.views.source;

import org.jspecify.annotations.NullMarked;
