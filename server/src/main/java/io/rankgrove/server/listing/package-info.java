/** What a user asks of the list of jobs: which ones, in which order, and which page. */
@NullMarked
package io.rankgrove.server.listing;

import org.jspecify.annotations.NullMarked;
