package io.rankgrove.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In the command lines here, a bar stands between two words. */
class SecretsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--token|hunter2",
        "--password=hunter2",
        "--password=two hunter2",
        "--hf_token|two hunter2",
        "--apiKey|hunter2",
        "-passwd|hunter2",
        "-Ddb.password=hunter2",
        "wandb.api_key=hunter2",
        "env|ANYTHING=hunter2",
        "env|PIN_CODE_SECRET=1|ANYTHING=two hunter2",
        "-x|WANDB=hunter2",
        "--export=ALL,ANYTHING=hunter2",
        "--env=ANYTHING=hunter2",
        "https://ada:hunter2@example.org/data",
        "https://ada:a@hunter2@example.org/data",
        "--db=postgres://ada:a/hunter2@db/runs",
        "https://example.org/data?sig=hunter2",
        "curl|-u|ada:hunter2",
        "curl|-H|Authorization: Basic hunter2",
        "mysql|-phunter2",
        "sshpass|-p|hunter2",
        "--config|{\"lr\": 1, \"api_key\": \"hunter2\"}",
        "sh|-c|./solver --token hunter2 && ls",
        "sh|-c|cd run;ANYTHING=hunter2 ./solver",
        "sh|-c|TOKEN='two hunter2' ./solver",
        "sh|-c|TOKEN=two\\ hunter2 ./solver",
        "sh|-c|TOKEN=$(echo hunter2) ./solver",
        "sh|-c|mpirun -x 'TOKEN=two hunter2' ./solver",
        "sh|-c|./solver '--token' 'hunter2'",
        "sh|-c|./solver --token \\\n hunter2",
        "sh|-c|./solver --use-auth --token hunter2",
        "bash|-lc|curl -u ada:hunter2 host",
        "python|-c|login(password = 'two hunter2')",
        "python|-c|os.environ['HF_TOKEN']='hunter2'",
        "python|-c|run(['tool', '--token', 'hunter2'])",
        "hf_hunter2abcdefghijklmnop"
      })
  void hidesTheSecretIn(String line) {
    assertThat(String.join("|", hide(line))).doesNotContain("hunter2").contains("***");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mpirun|-n|4|lmp|-in|melt",
        "srun|-p|gpu|--nodes=2|./solver|--size|128",
        "env|OMP_NUM_THREADS=4,2|./solver",
        "python|train.py|--tokenizer|bert-base-uncased|--max-tokens|512|optimizer.lr=0.001",
        "/scratch/u1234/project_17/runs/n128x128x64/LinearElasticitySolver.input",
        "/scratch/RESULTS/CASE_A/INPUT_FILES/wing.cfg",
        "--model|meta-llama/Llama-3.1-70B-Instruct",
        "--data|s3://bucket/imagenet/train|--rdzv-endpoint=node01:29400",
        "sh|-c|cd run && ./solver --steps 100 >log"
      })
  void keeps(String line) {
    assertThat(String.join("|", hide(line))).isEqualTo(line);
  }

  @Test
  void keepsWhatStandsAroundASecret() {
    assertThat(hide("sh|-c|A=b ./solver --token c --size 9|https://d:e@host/f|--key|g|-v"))
        .containsExactly(
            "sh",
            "-c",
            "A=*** ./solver --token *** --size 9",
            "https://***@host/f",
            "--key",
            "***",
            "-v");
  }

  @Test
  void hidesRandomTextInTheUsualEncodings() {
    Random random = new Random(1);
    for (int turn = 0; turn < 300; turn++) {
      byte[] bytes = new byte[24 + random.nextInt(24)];
      random.nextBytes(bytes);
      for (String secret :
          List.of(
              HexFormat.of().formatHex(bytes, 0, 16),
              UUID.nameUUIDFromBytes(bytes).toString(),
              Base64.getEncoder().encodeToString(bytes),
              Base64.getUrlEncoder().encodeToString(bytes))) {
        assertThat(hide("sh|-c|tool " + secret + " -v").get(2))
            .as(secret)
            .matches("tool \\*+ (-v|\\*+)");
      }
    }
  }

  @Test
  void cutsALongArgumentWhereThatShowsNoPartOfASecret() {
    String script = "A=b ".repeat(490) + "https://ada:" + "hunter2.".repeat(16_000) + "@host";

    assertThat(hide("-c|" + script).get(1)).isEqualTo("A=*** ".repeat(490) + "...");
  }

  private static List<String> hide(String line) {
    return Secrets.hide(List.of(line.split("\\|", -1)));
  }
}
