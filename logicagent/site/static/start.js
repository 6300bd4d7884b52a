// Load the site, or say that it did not arrive. This is no module, so it runs even from file://.

import("./site.js")
  .then((site) => site.start())
  .catch((error) => {
    const served = location.protocol !== "file:";
    document.getElementById("status").textContent = "";
    document.getElementById(served ? "unloaded" : "unserved").hidden = false;
    console.warn(error);
  });
