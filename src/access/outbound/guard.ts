/** Keeps an address that a member entered from reaching the network that the server stands in. */
import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { invalid } from "../../lib/errors.ts";

type Resolver = (host: string) => Promise<LookupAddress[]>;

/** The rest of IPv6 is unassigned, or holds an IPv4 address in some form. */
const globalUnicast = ipaddr.parseCIDR("2000::/3");

function parseNetwork(text: string): ReturnType<typeof ipaddr.parseCIDR> {
  const network = text.includes("/") ? text : `${text}/${isIP(text) === 6 ? 128 : 32}`;
  if (ipaddr.isValidCIDR(network)) return ipaddr.parseCIDR(network);
  throw new Error(`PLUMBLINE_ALLOWED_NETWORKS takes networks such as 10.1.0.0/16, not "${text}".`);
}

export class AddressGuard {
  readonly #allowed: ReturnType<typeof parseNetwork>[];
  readonly #resolve: Resolver;

  /** `allowedNetworks` are separated by commas. */
  constructor(allowedNetworks = "", resolve: Resolver = (host) => lookup(host, { all: true })) {
    this.#allowed = (allowedNetworks.match(/[^\s,]+/g) ?? []).map(parseNetwork);
    this.#resolve = resolve;
  }

  allows(address: string): boolean {
    const ip = ipaddr.process(address);
    const isIn = (network: typeof globalUnicast): boolean =>
      ip.kind() === network[0].kind() && ip.match(network);
    return (
      this.#allowed.some(isIn) || (ip.range() === "unicast" && (ip.kind() === "ipv4" || isIn(globalUnicast)))
    );
  }

  /** A socket looks up only names, so a host that is an address is checked here. */
  checkHost({ hostname }: URL): void {
    const host = hostname.replace(/^\[|\]$/g, "");
    if (isIP(host)) this.#check(host, [host]);
  }

  /** The socket connects to what was checked, so a second answer from DNS cannot differ from the first. */
  readonly lookup: LookupFunction = (host, { all }, done) => {
    const checked = this.#resolve(host).then((found) => {
      this.#check(
        host,
        found.map(({ address }) => address),
      );
      return found as [LookupAddress];
    });
    checked.then(
      (found) => (all ? done(null, found) : done(null, found[0].address, found[0].family)),
      (error) => done(error, []),
    );
  };

  #check(host: string, addresses: string[]): void {
    if (addresses.every((address) => this.allows(address))) return;
    throw invalid(
      `${host} is not a public address. An administrator can enter it, or the operator can list it in PLUMBLINE_ALLOWED_NETWORKS.`,
    );
  }
}
