import { catalogue } from './catalogue.js';

export const configText = catalogue(
  {
    unreadable: (file: string, cause: string) => `The config file ${file} cannot be read: ${cause}`,
    notYaml: (file: string, line: number, cause: string) => `${file} is not valid YAML at line ${line} (${cause}).`,
    badAlias: (file: string) =>
      `${file} has a value that starts with *, which YAML reads as an alias. Put it in quotes.`,
    tooLarge: (file: string, limit: string) => `The config file ${file} is larger than ${limit}.`,
    unsetVariable: (file: string, name: string) => `${file} uses the environment variable ${name}, which is not set.`,
    invalid: (where: string, causes: string) => `Bad configuration in ${where}: ${causes}.`,
    unknownKeys: (keys: string) => `has no key ${keys}`,
    mustBeOneOf: (choices: string) => `must be one of ${choices}`,
    badDuration: (key: string, value: string) =>
      `${key} cannot be "${value}". It takes a duration such as 90 d or 12 h.`,
    badUrl: (key: string) => `${key} must be an address that starts with http:// or https://.`,
    badPublicUrl: 'publicUrl takes a scheme, a host and a plain path, such as https://ops.example.com/lens.',
    sameName: (name: string) => `The name "${name}" is used twice. Give each cluster and webhook a name of its own.`,
    reservedName: (name: string) => `A cluster cannot be named "${name}".`,
    sameTokens: 'token and readToken must differ.',
    weakToken: (key: string, length: number) =>
      `${key} must have at least ${length} characters, all of them printable ASCII with no space.`,
  },
  {
    unreadable: (file, cause) => `无法读取配置文件 ${file}：${cause}`,
    notYaml: (file, line, cause) => `${file} 第 ${line} 行不是有效的 YAML（${cause}）。`,
    badAlias: (file) => `${file} 中有以 * 开头的值，YAML 会把它当作别名。请给它加上引号。`,
    tooLarge: (file, limit) => `配置文件 ${file} 超过了 ${limit}。`,
    unsetVariable: (file, name) => `${file} 用到了环境变量 ${name}，但它没有设置。`,
    invalid: (where, causes) => `${where} 中的配置有误：${causes}。`,
    unknownKeys: (keys) => `没有配置项 ${keys}`,
    mustBeOneOf: (choices) => `必须是以下之一：${choices}`,
    badDuration: (key, value) => `${key} 不能设为“${value}”，应为时长，例如 90 d 或 12 h。`,
    badUrl: (key) => `${key} 必须是以 http:// 或 https:// 开头的地址。`,
    badPublicUrl: 'publicUrl 只能包含协议、主机和普通路径，例如 https://ops.example.com/lens。',
    sameName: (name) => `名称“${name}”重复。每个集群和 Webhook 都需要各自的名称。`,
    reservedName: (name) => `集群不能命名为“${name}”。`,
    sameTokens: 'token 与 readToken 不能相同。',
    weakToken: (key, length) => `${key} 至少需要 ${length} 个字符，且只能是不含空格的可打印 ASCII 字符。`,
  },
);
