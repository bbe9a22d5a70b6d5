/** When each rank was busy with what. */
@NullMarked
package io.rankgrove.views.timeline;

import org.jspecify.annotations.NullMarked;
