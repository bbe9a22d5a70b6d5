/** Requests for the view across ranks and for a diff, and their output as a table, JSON or CSV. */
@NullMarked
package io.rankgrove.query.internal.report;

import org.jspecify.annotations.NullMarked;
