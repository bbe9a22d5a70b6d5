/** Which of the profile files sent to a job count: each content once, in its latest version. */
@NullMarked
package io.rankgrove.model.internal.files;

import org.jspecify.annotations.NullMarked;
