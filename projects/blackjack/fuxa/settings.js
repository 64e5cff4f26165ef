// FUXA's settings. It reads this file as _appdata/settings.js in its --userDir.
module.exports = {
  ...require.main.require("./settings.default.js"),
  uiHost: process.env.FUXA_HOST || "127.0.0.1", // FUXA's own default is every interface
  apiRateLimitMax: 100000, // scripts poll its API
  hideEditorOnboarding: true,
  editorSectionMessages: { hideDevicePluginsNotice: true }, // both drivers are installed with it
  logApiLevel: "none",
};
