// Tokens that Switchback and the backend both accept.
import { createHmac, timingSafeEqual } from "node:crypto";

const LIFE_SECONDS = 3600;

/** @param {object} part */
const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
/** @type {(body: string, secret: string) => Buffer} */
const digest = (body, secret) => createHmac("sha256", secret).update(body).digest();

/**
 * @param {{sub: string, role: string, methods?: string[]}} claims
 * @param {string} secret
 */
export function sign(claims, secret) {
  const body = `${encode({ alg: "HS256", typ: "JWT" })}.${encode({ ...claims, exp: Date.now() / 1000 + LIFE_SECONDS })}`;
  return `${body}.${digest(body, secret).toString("base64url")}`;
}

/**
 * @param {string} token
 * @param {string} secret
 * @returns {string}
 */
export function playerOf(token, secret) {
  const [header, claims = "", signature = ""] = String(token).split(".");
  const [given, expected] = [Buffer.from(signature, "base64url"), digest(`${header}.${claims}`, secret)];
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) throw new Error("log in first");
  const { sub, exp } = JSON.parse(Buffer.from(claims, "base64url").toString());
  if (exp < Date.now() / 1000) throw new Error("log in again");
  return sub;
}
