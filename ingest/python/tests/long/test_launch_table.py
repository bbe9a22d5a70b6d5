import test_launches


class LaunchTableTest(test_launches.LaunchTest):
    def test_the_table_of_all_recorders(self):
        self.check_table(test_launches.cases())
