/** What a recorder needs of the JVM around it: threads, its log, its agent, and how it ends. */
@NullMarked
package io.rankgrove.client.internal.jvm;

import org.jspecify.annotations.NullMarked;
