import { catalogue } from './catalogue.js';
import { formatBytes, formatDuration } from './format.js';

/** What can go wrong between us and a Flink cluster. No sentence is given a credential or a proxy's own words. */
export const flinkText = catalogue(
  {
    badUrl: (cluster: string) =>
      `The address of cluster "${cluster}" is not an http or https URL such as http://jobmanager:8081. In a password, write / ? # and % as %2F %3F %23 and %25.`,
    twoCredentials: (cluster: string) => `Cluster "${cluster}" has both a token and a user name or password. Give one.`,
    badToken: (cluster: string) => `The token of cluster "${cluster}" holds a space or a character that HTTP forbids.`,
    halfCertificate: (cluster: string) => `Cluster "${cluster}" needs both certFile and keyFile, or neither.`,
    unreadableFile: (file: string, code: string) => `Cannot read ${file} (${code}).`,
    notCertificate: (file: string) => `${file} holds no PEM certificate.`,
    badCertificate: (cluster: string, code: string) =>
      `The client certificate, key and passphrase of cluster "${cluster}" cannot be used together (${code}).`,

    refused: (address: string) => `Nothing is listening at ${address}.`,
    unknownHost: (address: string) => `The host name in ${address} cannot be resolved.`,
    untrusted: (address: string, code: string) =>
      `The certificate of ${address} is not trusted (${code}). Check the host name, and give a private authority as caFile.`,
    handshake: (address: string, code: string) =>
      `TLS with ${address} failed (${code}). Check that it speaks https, and whether it needs a client certificate.`,
    broken: (address: string, code: string) => `The connection to ${address} failed before the reply ended (${code}).`,
    timedOut: (url: string, limitMs: number) => `${url} gave no whole reply within ${formatDuration(limitMs)}.`,
    tooLarge: (url: string, limit: number) => `The reply from ${url} is over the limit of ${formatBytes(limit)}.`,
    badRedirect: (url: string) => `${url} redirects too often, or to an address that is not http or https.`,
    denied: (url: string, status: number) => `${url} refused access (HTTP ${status}). Check the credentials.`,
    electing: (address: string) => `Flink at ${address} is electing a leader.`,
    failed: (url: string, status: number, reason: string) => `${url} answered HTTP ${status}${reason && `: ${reason}`}`,
    webPage: (url: string) =>
      `${url} answered with a web page, not with Flink's JSON. Check the base path, and whether a proxy wants a sign-in.`,
    notFlink: (url: string) => `The reply from ${url} is cut short, or is not what Flink sends there.`,

    readOnly: (cluster: string) => `Cluster "${cluster}" is only read. Set allowTriggers to trigger snapshots on it.`,
    notOnFlink: 'On a Flink cluster only a checkpoint or a savepoint can be triggered.',
    notRunning: 'The job is not running.',
    checkpointNeedsNewerFlink: 'Triggering a checkpoint needs Flink 1.17 or later.',
    triggerFailed: (reason: string) => `Flink could not take the snapshot: ${reason}`,
    triggerPending: 'Flink has not finished the snapshot yet. It will show in the history when it ends.',
  },
  {
    badUrl: (cluster) =>
      `集群“${cluster}”的地址不是 http 或 https URL（例如 http://jobmanager:8081）。密码中的 / ? # 和 % 请写成 %2F %3F %23 和 %25。`,
    twoCredentials: (cluster) => `集群“${cluster}”同时配置了令牌和用户名或密码，请只保留一种。`,
    badToken: (cluster) => `集群“${cluster}”的令牌含有空格或 HTTP 不允许的字符。`,
    halfCertificate: (cluster) => `集群“${cluster}”的 certFile 和 keyFile 必须同时提供。`,
    unreadableFile: (file, code) => `无法读取 ${file}（${code}）。`,
    notCertificate: (file) => `${file} 中没有 PEM 证书。`,
    badCertificate: (cluster, code) => `集群“${cluster}”的客户端证书、私钥和口令无法配合使用（${code}）。`,

    refused: (address) => `${address} 上没有服务在监听。`,
    unknownHost: (address) => `无法解析 ${address} 中的主机名。`,
    untrusted: (address, code) => `${address} 的证书不受信任（${code}）。请检查主机名；私有 CA 请通过 caFile 提供。`,
    handshake: (address, code) =>
      `与 ${address} 的 TLS 握手失败（${code}）。请确认它使用 https，以及是否需要客户端证书。`,
    broken: (address, code) => `与 ${address} 的连接在响应结束前中断（${code}）。`,
    timedOut: (url, limitMs) => `${url} 未在 ${formatDuration(limitMs, 'zh')}内给出完整响应。`,
    tooLarge: (url, limit) => `${url} 的响应超过了 ${formatBytes(limit)} 的上限。`,
    badRedirect: (url) => `${url} 重定向次数过多，或目标不是 http 或 https 地址。`,
    denied: (url, status) => `${url} 拒绝访问（HTTP ${status}）。请检查凭据。`,
    electing: (address) => `${address} 上的 Flink 正在选主。`,
    failed: (url, status, reason) => `${url} 返回 HTTP ${status}${reason && `：${reason}`}`,
    webPage: (url) => `${url} 返回的是网页，而不是 Flink 的 JSON。请检查基础路径，以及代理是否要求登录。`,
    notFlink: (url) => `${url} 的响应不完整，或不是 Flink 在该路径返回的内容。`,

    readOnly: (cluster) => `集群“${cluster}”是只读的。设置 allowTriggers 后才能触发快照。`,
    notOnFlink: '在 Flink 集群上只能触发检查点或保存点。',
    notRunning: '作业未在运行。',
    checkpointNeedsNewerFlink: '触发检查点需要 Flink 1.17 或更高版本。',
    triggerFailed: (reason) => `Flink 未能完成快照：${reason}`,
    triggerPending: 'Flink 尚未完成快照，结束后会显示在历史记录中。',
  },
);
