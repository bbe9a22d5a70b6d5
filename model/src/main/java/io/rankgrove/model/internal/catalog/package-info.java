/** What a list of jobs knows of each, and what users change of a job after it was sent. */
@NullMarked
package io.rankgrove.model.internal.catalog;

import org.jspecify.annotations.NullMarked;
