/** Set by the build. */
declare const WHYNET_VERSION: string | undefined;
declare const WHYNET_SOURCES: string | undefined;

export const VERSION = typeof WHYNET_VERSION === "string" ? WHYNET_VERSION : "0.0.0";

/** The version with a digest of its sources. Two programs of one build give the same results. */
export const BUILD = `${VERSION}-${typeof WHYNET_SOURCES === "string" ? WHYNET_SOURCES : "unbuilt"}`;
