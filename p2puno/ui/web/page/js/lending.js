// A lent seat's link. It can be shown again at any time, for a guest who has lost their tab.

import { copyButton } from "./controls.js";
import { h } from "./dom.js";
import { _ } from "./i18n.js";
import { icon, iconButton } from "./pictures.js";
import { openDialog, state } from "./state.js";

const lent = (id) => state.screen.place.lent?.find((seat) => seat.id === id);

export function seatLink({ id, url }, ...more) {
  return h(
    "div.lent",
    h("img.qr", { src: state.words.qr[id], alt: _("QR code of the link to this seat") }),
    h(
      "div",
      h("h2", _("Scan this with the phone")),
      h("p", _("It must be on the same Wi-Fi. The link opens one seat, so show it to one person only.")),
      h("p.link", h("code", url), copyButton(url, _("Copy the link"))),
      h(
        "p.caution",
        icon("eye"),
        _("Your machine runs that seat and can see its hand. The link is plain HTTP on this network."),
      ),
      more,
    ),
  );
}

export function showLink(id, name) {
  openDialog(function guestLink() {
    return {
      title: _("Phone link: {name}", { name }),
      body: lent(id) ? seatLink(lent(id)) : h("p", _("This seat is closed")),
    };
  });
}

export function linkButton(id, name) {
  return lent(id) && iconButton("phone", _("Phone link: {name}", { name }), () => showLink(id, name));
}
