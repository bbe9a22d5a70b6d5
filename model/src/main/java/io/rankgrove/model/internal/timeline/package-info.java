/** Works out timelines of utilisation from the time ranges of a job. */
@NullMarked
package io.rankgrove.model.internal.timeline;

import org.jspecify.annotations.NullMarked;
