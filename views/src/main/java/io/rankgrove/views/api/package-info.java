/** What a view declares, is asked and answers. */
@NullMarked
package io.rankgrove.views.api;

import org.jspecify.annotations.NullMarked;
