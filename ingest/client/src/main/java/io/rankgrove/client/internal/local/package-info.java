/** What this machine tells about its users, for both ends of a loopback connection. */
@NullMarked
package io.rankgrove.client.internal.local;

import org.jspecify.annotations.NullMarked;
