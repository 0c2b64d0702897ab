from benchmarks import inputs, interfaces
from torsiograph import catalogue


def test_every_operation_is_timed(tmp_path):
    timed = {step.operation for step in interfaces.steps_of(inputs.example(), tmp_path)}
    # Jobs have the suite `simulation`, and the demo only calls other operations.
    wanted = {
        name
        for name, operation in catalogue.served().items()
        if operation.gives != "job" and operation.function.__module__.startswith("torsiograph.")
    }
    assert wanted - timed == {"demo"}
