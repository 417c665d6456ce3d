"""One step under FSDP, as one of two processes on a CPU, which Accelerate itself will not shard on.

python sharded.py RANK FOLDER BACKBONE DECODER EXAMPLES
"""

import sys
from datetime import timedelta
from pathlib import Path

import torch
import yaml
from accelerate import FullyShardedDataParallelPlugin
from torch import distributed
from torch.distributed.fsdp import FullyShardedDataParallel

from pointat.training.acc import CycleConsistency
from pointat.training.data import grouped, read_examples
from pointat.training.decoders import PretrainedDecoder
from pointat.training.objective import Objective
from pointat.training.preparing import prepare
from pointat.training.settings import TrainingSettings
from pointat.training.trainer import gathered

rank, folder, (backbone, decoder, examples) = int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
distributed.init_process_group("gloo", (folder / "meeting").as_uri(), timedelta(seconds=60), 2, rank)
torch.manual_seed(0)
given = TrainingSettings(backbone=backbone, tune="full", acc=True, decoder=decoder, ramp_end=0)
model, settings = prepare(given)
acc = CycleConsistency(model.pointer.adapter.value_width, PretrainedDecoder(decoder))
objective = Objective(model.backbone, model.pointer, acc, settings.with_ramp(1))

# The first process has said all at once, and the second never has.
ending = torch.zeros(acc.decoder.model.config.vocab_size)
ending[acc.decoder.end] = -20 if rank else 20
acc.decoder.model.lm_head.register_forward_hook(lambda _, __, logits: logits + ending)

config = yaml.safe_load((Path(__file__).parents[2] / "examples/training/fsdp.yaml").read_text())["fsdp_config"]
plugin = FullyShardedDataParallelPlugin(fsdp_version=1, auto_wrap_policy=config["fsdp_auto_wrap_policy"])
plugin.set_auto_wrap_policy(objective)
sharded = FullyShardedDataParallel(
    objective,
    auto_wrap_policy=plugin.auto_wrap_policy,
    use_orig_params=config["fsdp_use_orig_params"],
    backward_prefetch=plugin.backward_prefetch,
    device_id=torch.device("cpu"),
)
optimiser = torch.optim.SGD(sharded.parameters(), lr=0.1)
sharded(grouped(read_examples(Path(examples)), 1)[rank : rank + 1], 1)["loss"].backward()
optimiser.step()

state = sharded.state_dict()
if rank == 0:
    gathered(state, given).save(folder / "checkpoint")
    print(*sorted({type(each.module).__name__ for each in FullyShardedDataParallel.fsdp_modules(sharded)}))
distributed.destroy_process_group()
