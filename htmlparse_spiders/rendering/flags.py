"""Chromium's command line, beside what Playwright puts there."""

_FEATURES_OFF = (
    # Each context is a window, for which Chromium would load its address bar's own pages and
    # start a spare process. That is nearly half of what a small page costs.
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    # Chromium reads only the last such list, so ours replaces Playwright's. Of that one, these
    # would ask hosts that the page does not name,
    "AimEnabled",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
    "Translate",
    # these would change the page's URL,
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    # and these upset Playwright's control of the browser.
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "PaintHolding",
    "ThirdPartyStoragePartitioning",
)

FLAGS = [
    "--disable-background-networking",
    # QUIC and WebRTC use UDP, which would go round the gateway, and so round the address guard.
    "--disable-quic",
    # The headless shell reads the first, and the whole browser the second.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--blink-settings=imagesEnabled=false",
    f"--disable-features={','.join(_FEATURES_OFF)}",
]


PORT_BOUND_COOKIES = "--enable-features=EnablePortBoundCookies,SkipListAccountsWithoutGaiaCookies"
"""Nothing else keeps a cookie from a WebSocket on another port. The second is Playwright's."""
